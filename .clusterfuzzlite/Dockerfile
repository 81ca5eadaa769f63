FROM gcr.io/oss-fuzz-base/base-builder-rust:v1
COPY . $SRC/laneproof
WORKDIR $SRC/laneproof
COPY .clusterfuzzlite/build.sh $SRC/
