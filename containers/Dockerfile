# Build from the repository root with `make image`. A change to the source repeats only the last step.
ARG BASE=debian:bookworm-slim
FROM $BASE

LABEL org.opencontainers.image.title="m6aflow" \
      org.opencontainers.image.description="Predict m6A sites base by base" \
      org.opencontainers.image.licenses="MIT"
ENV PATH=/opt/m6aflow/bin:$PATH PYTHONNOUSERSITE=1 LANG=C.UTF-8

WORKDIR /usr/local/src/m6aflow
COPY containers/install.sh containers/
RUN sh containers/install.sh system

COPY requirements.txt .
RUN --mount=type=secret,id=ca,target=/mnt/ca-certificates.crt sh containers/install.sh libraries

COPY . .
RUN --mount=type=secret,id=ca,target=/mnt/ca-certificates.crt sh containers/install.sh package

WORKDIR /data
CMD ["m6a-predict", "--help"]
