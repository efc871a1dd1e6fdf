ENGINE ?= $(if $(shell command -v docker),docker,podman)
IMAGE ?= localhost/m6aflow:latest
SIF ?= m6aflow.sif

.PHONY: image sif test-deploy

image:
	$(ENGINE) build $(BUILD_OPTIONS) -f containers/Dockerfile -t $(IMAGE) .

sif:
	apptainer build --force $(BUILD_OPTIONS) $(SIF) containers/m6aflow.def

# PARTS chooses among: package image apptainer slurm conda galaxy
test-deploy: .venv/installed-dev nextflow
	tests/deploy/run.sh $(PARTS)
