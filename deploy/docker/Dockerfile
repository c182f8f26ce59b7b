# From the top of the repository: docker build -f deploy/docker/Dockerfile -t cutoffd .
FROM debian:13-slim AS build
WORKDIR /src
COPY . .
RUN ./dev package

FROM debian:13-slim
RUN --mount=from=build,source=/src/build,target=/build \
    apt-get update && apt-get install -y --no-install-recommends /build/cutoffd_*.deb && \
    rm -rf /var/lib/apt/lists/* && install -d -m 700 -o 10001 -g 10001 /var/lib/cutoffd
USER 10001:10001
VOLUME /var/lib/cutoffd
ENTRYPOINT ["cutoffd"]
CMD ["run", "--config", "/etc/cutoffd/cutoffd.yaml"]
