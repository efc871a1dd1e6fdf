#!/usr/bin/env bash
# Lint the wrappers, and run every tool and workflow test on a real Galaxy server.
# Galaxy and planemo are installed into SCRATCH_DIR, once; logs and screenshots are left in its galaxy-run/.
# m6a-scan and m6a-variants run in IMAGE under podman, and the other tools in the checkout's .venv.
set -euo pipefail

if [ $# -lt 2 ]; then
    echo "usage: $0 SCRATCH_DIR IMAGE [PART_OF_A_TEST_NAME ...]" >&2
    exit 2
fi
ROOT=$(realpath "$(dirname "$0")/../..")
SCRATCH=$(realpath -m "$1")
IMAGE=$2
. "$ROOT/tests/galaxy/server.sh"
trap stop_all EXIT
trap 'exit 130' INT TERM HUP

podman image exists "$IMAGE" || { echo "podman has no image $IMAGE" >&2; exit 1; }
command -v chromium > /dev/null || { echo "chromium is not on the PATH" >&2; exit 1; }
rm -rf "$RUN"
mkdir -p "$RUN"
install_package planemo 0.75.47
install_package galaxy 26.1.2
install_wrappers
PATH=$ROOT/.venv/bin:$PATH "$ROOT/tests/galaxy/make_test_data.sh" "$WRAPPERS/test-data"

planemo=("$RUN/planemo/bin/planemo" --directory "$RUN/planemo-home")
"${planemo[@]}" lint --fail_level warn --report_level warn "$WRAPPERS"/m6a_*.xml
"${planemo[@]}" workflow_lint --fail_level warn "$WRAPPERS"/workflows/*.gxwf.yml

start_galaxy
# In the background, so that a signal ends the run at once.
setsid timeout 40m "$RUN/planemo/bin/python" "$ROOT/tests/galaxy/verify.py" \
    "$URL" "$ADMIN_KEY" "$WRAPPERS" "$IMAGE" "${@:3}" &
PROCESSES+=($!)
wait $! || { echo "The Galaxy tests failed; the server's logs are in $RUN" >&2; exit 1; }
