# Install, start and stop a Galaxy server that has the wrappers. Sourced, with ROOT, SCRATCH and IMAGE set.

RUN=$SCRATCH/galaxy-run
WRAPPERS=$RUN/wrappers
ADMIN_KEY=local-test-key
PROCESSES=()

# Without cached bytecode, each of Galaxy's processes takes three times as long to start.
unset PYTHONDONTWRITEBYTECODE

install_package() {    # name, version
    local venv=$SCRATCH/$1-$2 uv=$SCRATCH/galaxy-uv/bin/uv
    if [ ! -e "$venv/installed" ]; then
        if [ ! -x "$uv" ]; then
            "$ROOT/.venv/bin/python" -m venv "$SCRATCH/galaxy-uv"
            "$SCRATCH/galaxy-uv/bin/pip" install -q uv
        fi
        "$uv" venv -q --clear --python "$ROOT/.venv/bin/python" "$venv"
        # Galaxy pins a release of certifi that not every index serves.
        echo certifi > "$venv/overrides.txt"
        (cd "$venv" && "$uv" pip install -q --python . --override overrides.txt "$1==$2")
        touch "$venv/installed"
    fi
    ln -sfn "$venv" "$RUN/$1"
}

# The steps that docs/galaxy.md gives an administrator.
install_wrappers() {
    mkdir -p "$WRAPPERS"
    cp -r "$ROOT/galaxy_wrappers/." "$WRAPPERS"
    sed -i "s|\(<token name=\"@IMAGE@\">\)[^<]*|\1$IMAGE|" "$WRAPPERS/macros.xml"
    printf '%s\n' m6a_report m6a_study > "$RUN/sanitize_allowlist.txt"
}

configure() {
    mkdir -p "$RUN/data"
    echo '<toolbox><tool file="data_source/upload.xml"/></toolbox>' > "$RUN/tool_conf.xml"
    echo '<tool_sheds/>' > "$RUN/tool_sheds_conf.xml"
    # With a write-ahead log, readers and the writer do not wait for each other.
    for database in galaxy queue results; do
        "$ROOT/.venv/bin/python" -c 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).execute("pragma journal_mode=wal")' \
            "$RUN/data/$database.sqlite"
    done
    cat > "$RUN/galaxy.yml" <<END
galaxy:
  data_dir: $RUN/data
  managed_config_dir: $RUN/data
  database_connection: sqlite:///$RUN/data/galaxy.sqlite?isolation_level=IMMEDIATE&timeout=300
  amqp_internal_connection: sqlalchemy+sqlite:///$RUN/data/queue.sqlite?isolation_level=IMMEDIATE&timeout=300
  tool_config_file: $RUN/tool_conf.xml,$WRAPPERS/tool_conf.xml.sample
  tool_sheds_config_file: $RUN/tool_sheds_conf.xml
  tool_data_table_config_path: $WRAPPERS/tool_data_table_conf.xml.test
  sanitize_allowlist_file: $RUN/sanitize_allowlist.txt
  id_secret: local-test-only
  bootstrap_admin_api_key: $ADMIN_KEY
  admin_users: tester@example.org
  log_level: INFO
  override_tempdir: false  # the path of Celery's socket has to be short
  conda_auto_init: false
  dependency_resolvers: []
  container_resolvers: [{type: explicit}]
  enable_mulled_containers: false
  enable_old_display_applications: false
  tool_training_recommendations: false
  check_job_script_integrity: false
  calculate_dataset_hash: never
  # A resident Celery worker does uploads and metadata, which otherwise start Galaxy's code anew for each dataset.
  enable_celery_tasks: true
  metadata_strategy: directory_celery
  celery_conf:
    result_backend: db+sqlite:///$RUN/data/results.sqlite?isolation_level=IMMEDIATE&timeout=300
  job_config:
    runners:
      local: {load: "galaxy.jobs.runners.local:LocalJobRunner", workers: 3}
    execution:
      default: checkout
      environments:
        checkout:
          runner: local
          env:
          - {name: PATH, value: "$ROOT/.venv/bin:\$PATH"}
          - {name: MPLCONFIGDIR, value: "$RUN/matplotlib"}
        podman:
          runner: local
          docker_enabled: true
          docker_cmd: podman
          docker_sudo: false
          docker_net: none
          docker_volumes: \$defaults,$WRAPPERS/test-data:ro
          require_container: true
          env:
          - {name: CONTAINERS_CONF, value: "${CONTAINERS_CONF:-}"}
    tools:
    - {id: m6a_scan, environment: podman}
    - {id: m6a_variants, environment: podman}
END
}

# Each process leads a group, so that its children can be stopped with it.
serve() {    # log name, command
    (
        cd "$RUN"
        . "$RUN/galaxy/bin/activate"
        GALAXY_CONFIG_FILE=$RUN/galaxy.yml exec setsid "${@:2}"
    ) > "$RUN/$1.log" 2>&1 < /dev/null &
    PROCESSES+=($!)
}

await() {    # log name, command that succeeds once the last server is ready
    for _ in $(seq 900); do
        if "${@:2}" > /dev/null 2>&1; then return; fi
        kill -0 "${PROCESSES[-1]}" 2> /dev/null || break
        sleep 1
    done
    tail -n 40 "$RUN/$1.log" >&2
    echo "$1 did not start" >&2
    return 1
}

start_galaxy() {
    configure
    local port
    port=$("$ROOT/.venv/bin/python" -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
    URL=http://127.0.0.1:$port
    serve galaxy galaxy-web -c "$RUN/galaxy.yml" -b "127.0.0.1:$port"
    await galaxy curl -sf --noproxy '*' "$URL/api/version"
    serve celery celery --app galaxy.celery worker --pool threads --concurrency 2 --loglevel INFO \
        --queues celery,galaxy.internal,galaxy.external
    await celery grep -q ' ready\.' "$RUN/celery.log"
}

stop_all() {
    local process
    for process in "${PROCESSES[@]}"; do kill "$process" 2> /dev/null || true; done
    for process in "${PROCESSES[@]}"; do
        timeout 30 tail --pid "$process" -f /dev/null || true
        kill -KILL -- "-$process" 2> /dev/null || true
    done
}
