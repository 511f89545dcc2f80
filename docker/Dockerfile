# From the project's root: docker build -f docker/Dockerfile -t muster .
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /source
# The tools come first, so that a change of the source does not install them again.
COPY scripts/common.sh scripts/
RUN bash -c 'source scripts/common.sh && install_packages ca-certificates dpkg-dev file nodejs npm'
COPY . .
# The package is stripped anyway.
RUN scripts/package -DMUSTER_DEBUG_INFO=OFF

FROM ${BASE}
LABEL org.opencontainers.image.title="Muster" \
      org.opencontainers.image.description="A service that hosts mass-battle worlds"
COPY --from=build /source/build/muster_*.deb /usr/src/
RUN apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends /usr/src/muster_*.deb \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin muster \
 && install -d -o muster -g muster -m 0700 /data

# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
ENV MUSTER_HOST=0.0.0.0 MUSTER_DATA=/data
# With a read-only root, SQLite's temporary files fall back to the working folder.
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=5s --timeout=4s --start-period=5m CMD ["muster", "health"]
ENTRYPOINT ["muster"]
CMD ["serve"]
