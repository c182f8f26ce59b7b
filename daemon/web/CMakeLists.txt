# Makes the page one HTML document, page.inc, with Chart.js from its package.
find_program(ESBUILD esbuild REQUIRED)
find_file(CHART_JS chart.esm.js PATHS /usr/share/javascript/chart.js REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.ts *.css *.html)

add_custom_command(OUTPUT page.inc
  COMMAND ${ESBUILD} ${CMAKE_CURRENT_SOURCE_DIR}/main.ts ${CMAKE_CURRENT_SOURCE_DIR}/style.css
          --bundle --minify --legal-comments=inline --log-level=warning --loader:.md=text
          --alias:chart.js=${CHART_JS} --outdir=.
  COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${sources} embed.cmake ${PROJECT_SOURCE_DIR}/docs/runbooks.md
  COMMENT "Bundling the web page")
add_custom_target(cutoffd_page DEPENDS page.inc)
