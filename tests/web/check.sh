#!/bin/sh
# Check the page's types against the OpenAPI document, then lint it. With --write, also format it.
set -eu
cd "$(dirname "$0")/tooling"
web=$(cd ../../../service/briscola/web && pwd)
PATH="$PWD/node_modules/.bin:$PATH"

./install.sh
openapi-typescript ../../../openapi/openapi.json --default-non-nullable=false --output node_modules/.cache/api.d.ts
biome check --error-on-warnings --config-path=biome.json "$@" "$web/js" "$web/css" "$web/sw.js"
tsc --project tsconfig.json
tsc --project tsconfig.worker.json
