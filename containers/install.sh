#!/bin/sh
# The install steps that the Dockerfile and the Apptainer definition share. Run from a copy of the repository:
#   install.sh system | libraries | package
set -eu

PREFIX=/opt/m6aflow
export PATH="$PREFIX/bin:$PATH" DEBIAN_FRONTEND=noninteractive PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
# Caches of the build go to a home of their own.
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
export HOME="$scratch"
# Behind a proxy that signs traffic, mount its CA bundle here for the build; it is not stored in the image.
if [ -s /mnt/ca-certificates.crt ]; then export PIP_CERT=/mnt/ca-certificates.crt; fi

site_packages() {
    python -c 'import site; print(site.getsitepackages()[0])'
}

apt_install() {
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends "$@"
    apt-get clean
    rm -rf /var/lib/apt/lists/*
}

system() {
    apt_install python3-venv bedtools procps
}

libraries() {
    python3 -m venv $PREFIX
    pip install -q --no-compile --no-deps --only-binary :all: -r requirements.txt
    cd "$(site_packages)"
    rm -rf pandas/tests pybedtools/test pyarrow/include pyarrow/*flight*
    find numba numpy pyarrow scipy sklearn -name tests -type d -prune -exec rm -r {} +
    apt_install binutils
    find RNA llvmlite pyarrow pybedtools xgboost -name '*.so*' -size +5M -exec strip --strip-unneeded {} +
    apt-get purge -y -qq --autoremove binutils
    # Importing writes bytecode for the modules in use, and for no others.
    python -c 'import Bio.SeqIO, matplotlib.pyplot, numba.core.registry, pandas, sklearn.ensemble, xgboost'
}

package() {
    pip install -q --no-deps .
    cp containers/m6aflow_image.py "$(site_packages)"
    echo 'import m6aflow_image' > "$(site_packages)/m6aflow_image.pth"
    sh containers/warm_up.sh "$PWD/examples"
}

"$1"
