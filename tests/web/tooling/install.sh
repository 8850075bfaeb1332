#!/bin/sh
# Install the locked npm packages, unless they are there already.
set -eu
cd "$(dirname "$0")"
cmp -s package-lock.json node_modules/.installed && exit
npm ci --no-audit --no-fund --loglevel=error
cp package-lock.json node_modules/.installed
