# Build from the repository's root: docker build --pull -f deploy/Dockerfile -t umpire:0.1.0 .
FROM rust:1.95-slim-bookworm AS build
SHELL ["/bin/bash", "-o", "pipefail", "-c"]
WORKDIR /build
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/build/target \
    cargo build --profile dist --locked && install -D target/dist/umpire /image/usr/local/bin/umpire
# The libraries that it links, and the certificates for rediss:// and https://.
RUN ldd /image/usr/local/bin/umpire | grep -o '/[^ ]*' | xargs cp --parents -t /image /etc/ssl/certs/ca-certificates.crt

FROM scratch
COPY --from=build /image /
USER 65532:65532
ENV PATH=/usr/local/bin \
    UMPIRE_LISTEN=0.0.0.0:8080 \
    UMPIRE_METRICS_LISTEN=0.0.0.0:9090
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["umpire", "health"]
ENTRYPOINT ["umpire"]
