# The tests use the `nextflow` on PATH, or else the oldest supported release. A later one brings the strict parser.
NEXTFLOW := $(if $(shell command -v nextflow),,.tools/nextflow-24.10.0/bin/nextflow)
STRICT_NEXTFLOW := $(if $(shell command -v mvn),.tools/nextflow-25.04.4/bin/nextflow)

.PHONY: nextflow

test: nextflow

nextflow: $(NEXTFLOW) $(STRICT_NEXTFLOW)

.tools/nextflow-%/bin/nextflow: tests/nextflow/install.sh
	bash $< .tools/nextflow-$* $*
