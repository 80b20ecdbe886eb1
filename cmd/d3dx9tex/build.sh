#!/bin/sh
# Builds d3dx9tex.dll and its import library with mingw-w64.
# Usage: build.sh amd64|386 FOLDER. CC and DLLTOOL may name other tools.
set -eu
case ${1-}:$# in
amd64:2) target=x86_64-w64-mingw32 undecorate='s/@[0-9]*$//' ;;
386:2) target=i686-w64-mingw32 undecorate= ;;
*) echo "usage: $0 amd64|386 FOLDER" >&2; exit 2 ;;
esac
mkdir -p "$2"
out=$(cd "$2" && pwd)
cd "$(dirname "$0")"

CGO_ENABLED=1 GOOS=windows GOARCH=$1 CC=${CC:-$target-gcc} \
	go build -buildmode=c-shared -ldflags='-s -w' -o "$out/d3dx9tex.dll" .
rm "$out/d3dx9tex.h" # callers include d3dx9.h

sed "$undecorate" d3dx9tex.def >"$out/d3dx9tex.def"
cd "$out"
"${DLLTOOL:-$target-dlltool}" --kill-at --input-def d3dx9tex.def --output-lib libd3dx9tex.a
