#!/usr/bin/env bash
# Splits a run into shards with GNU parallel, and merges their reports:
#   examples/parallel.sh 8 verify --seed 7 --cases 10000000
# For other machines, set PARALLEL='--sshlogin host1,host2'; each needs twindeck installed.
set -euo pipefail
shards=$1 command=$2
shift 2
twindeck=${TWINDECK:-twindeck}
reports=$(mktemp)
trap 'rm -f "$reports"' EXIT

# A shard that finds something exits 1. The merge gives the verdict, and names a lost shard.
seq "$shards" |
    parallel --quote "$twindeck" "$command" --shard "{}/$shards" --jobs 1 --json "$@" > "$reports" || true
"$twindeck" merge "$reports"
