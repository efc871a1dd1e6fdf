#!/bin/bash
# Test the ways of deploying for real: run.sh [PART...], with the parts below. Needs root on a disposable Debian 12.
# No image registry is needed, as the base image is built from Debian's packages.
set -euo pipefail

PARTS=(package image apptainer slurm conda galaxy)
CERTIFICATES=/etc/ssl/certs
cd "$(dirname "$0")/../.."

fail() {
    echo "test-deploy: $1" >&2
    exit 1
}

chosen=("${@:-${PARTS[@]}}")
for part in "${chosen[@]}"; do
    [[ " ${PARTS[*]} " == *" $part "* ]] || fail "'$part' is none of: ${PARTS[*]}"
done
[ "$(id -u)" = 0 ] || fail "run this as root: it installs packages, and starts podman and Slurm"

# The path is short, for sockets, and open to the ordinary user who builds the SIF.
SCRATCH=$(mktemp -d /tmp/m6aflow.XXXX)
chmod 755 "$SCRATCH"
export SCRATCH ENGINE=podman IMAGE=localhost/m6aflow:deploy SIF=$SCRATCH/builder/m6aflow.sif
export CONTAINERS_CONF=$SCRATCH/containers.conf PATH=$PWD/.venv/bin:$PATH:$SCRATCH/apptainer/bin
trap 'rm -rf "$SCRATCH"' EXIT

# These settings let podman run inside a virtual machine or another container.
cat > "$CONTAINERS_CONF" <<END
[containers]
default_ulimits = ["nofile=$(ulimit -Hn):$(ulimit -Hn)", "nproc=4096:4096"]
[engine]
runtime = "runc"
END

need_packages() {
    if [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2> /dev/null | grep -cx installed)" != $# ]; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
    fi
}

# The repository as it would be committed now, which later edits do not disturb.
need_source() {
    [ -d "$SCRATCH/source" ] && return
    need_packages git
    mkdir "$SCRATCH/source"
    git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$SCRATCH/source"
    chmod -R a+rX "$SCRATCH/source"
}

# It holds this machine's apt sources: never publish an image built on it.
need_base() {
    need_packages podman buildah runc uidmap mmdebstrap debian-archive-keyring ca-certificates
    podman image exists localhost/debian:bookworm && return
    mmdebstrap --quiet --variant=minbase bookworm "$SCRATCH/base.tar" $(find /etc/apt -name debian.sources)
    podman import -q "$SCRATCH/base.tar" localhost/debian:bookworm
}

need_image() {
    need_source
    need_base
    make -C "$SCRATCH/source" image BUILD_OPTIONS="--quiet --network=host --pull=never \
        --secret id=ca,src=$CERTIFICATES/ca-certificates.crt --build-arg BASE=localhost/debian:bookworm"
    podman images "$IMAGE"
}

need_micromamba() {
    command -v micromamba > /dev/null || fail "micromamba is not on PATH; it installs Apptainer and the conda environment"
}

# An ordinary user builds it, as a restricted root may lack the capabilities that %post asks for.
need_sif() {
    [ -f "$SIF" ] && return
    need_source
    need_base
    command -v apptainer > /dev/null || { need_micromamba; micromamba create -y -q -p "$SCRATCH/apptainer" -c conda-forge apptainer; }
    podman save -q -o "$SCRATCH/base-image.tar" localhost/debian:bookworm
    install -d -o nobody "$SCRATCH/builder"
    runuser -u nobody -- env -i HOME="$SCRATCH/builder" PATH="$PATH" make -C "$SCRATCH/source" sif SIF="$SIF" \
        BUILD_OPTIONS="-B $CERTIFICATES:/mnt:ro --build-arg BOOTSTRAP=docker-archive --build-arg BASE=$SCRATCH/base-image.tar" \
        > "$SCRATCH/sif.log" 2>&1 || { tail -n 40 "$SCRATCH/sif.log"; fail "make sif failed"; }
    du --si "$SIF"
}

check() {
    pytest -q --basetemp "$SCRATCH/$1" "${@:2}" "tests/deploy/check_$1.py" || failed+=("$1")
}

failed=()
for part in "${chosen[@]}"; do
    echo "== $part, at $SECONDS s"
    case $part in
        package) need_source; check package -n 2 ;;
        image) need_image; check image -n 2 ;;
        apptainer) need_sif; check sif -n 2 ;;
        slurm) need_sif; need_packages slurmctld slurmd slurm-client munge; check slurm ;;
        conda) need_micromamba; check conda ;;
        galaxy) need_image; need_packages chromium curl fonts-dejavu-core; install -d "$SCRATCH/galaxy"; tests/galaxy/run.sh "$SCRATCH/galaxy" "$IMAGE" || failed+=(galaxy) ;;
    esac
done
[ ${#failed[@]} = 0 ] || fail "failed: ${failed[*]}"
echo "== passed in $SECONDS s: ${chosen[*]}"
