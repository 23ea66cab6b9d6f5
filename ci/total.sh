#!/bin/sh
# Makes each target in turn, even after one fails, and adds up the "NAME: N passed, N failed" lines that they print.
# A target that fails without such a count, as in a build error or a crash, counts as one failure.
# Usage: total.sh TARGET...
set -u
log=$(mktemp)
trap 'rm -f "$log" "$log.failed"' EXIT
passed=0
failed=0

count() {
    awk -v field="$1" '/^[a-z0-9-]+: [0-9]+ passed, [0-9]+ failed$/ { sum += $field } END { print sum + 0 }' "$log"
}

for target; do
    rm -f "$log.failed"
    { "${MAKE:-make}" "$target" 2>&1 || touch "$log.failed"; } | tee "$log"
    failures=$(count 4)
    if [ -e "$log.failed" ] && [ "$failures" -eq 0 ]; then
        failures=1
    fi
    passed=$((passed + $(count 2)))
    failed=$((failed + failures))
done
echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
