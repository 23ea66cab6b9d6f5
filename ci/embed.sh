#!/bin/sh
# Writes C that holds files as a table of tramp_embedded (base/embedded.h), ended by a null path.
# Usage: embed.sh TABLE_NAME FILE...
set -eu
table=$1
shift
echo '#include "base/embedded.h"'
index=0
for file; do
    echo "static const unsigned char file_${index}[] = {"
    od -An -v -tx1 "$file" | sed 's/ /,0x/g; s/^,//; s/$/,/'
    echo '0};'
    index=$((index + 1))
done
echo "const tramp_embedded ${table}[] = {"
index=0
for file; do
    echo "{\"$file\", (const char *)file_$index, sizeof file_$index - 1},"
    index=$((index + 1))
done
echo '{0}};'
