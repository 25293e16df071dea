# For the CUDA backend, name a Debian 12 image that has nvcc: --build-arg BUILDER=IMAGE
ARG BUILDER=debian:12-slim

FROM ${BUILDER} AS build
COPY . /src
RUN /src/scripts/package

FROM debian:12-slim
RUN --mount=from=build,source=/src/build,target=/packages \
    apt-get update && \
    apt-get install -y --no-install-recommends ca-certificates /packages/berth_*.deb && \
    rm -rf /var/lib/apt/lists/*
USER 65532:65532
ENTRYPOINT ["berth"]
CMD ["run"]
