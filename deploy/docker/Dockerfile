# From the top of the repository: docker build -f deploy/docker/Dockerfile -t cutoffd:0.1.0 .
FROM debian:13-slim AS build
WORKDIR /src
COPY . .
RUN ./dev package

FROM debian:13-slim
RUN --mount=from=build,source=/src/build,target=/build \
    groupadd --gid 10001 cutoffd && useradd --uid 10001 --gid 10001 cutoffd && apt-get update && \
    apt-get install -y --no-install-recommends /build/cutoffd_*.deb tzdata-legacy && \
    rm -rf /var/lib/apt/lists/*
USER 10001:10001
VOLUME /var/lib/cutoffd
ENTRYPOINT ["cutoffd"]
CMD ["run", "--config", "/etc/cutoffd/cutoffd.yaml"]
