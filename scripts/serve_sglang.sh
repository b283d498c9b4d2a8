#!/bin/sh
# Becomes SGLang on the CPU and on loopback, with a chat template that has tools. install_on_cpu.sh gives PYTHON.
#
# usage: serve_sglang.sh PYTHON MODEL_FOLDER PORT SECOND_PORT [FLAG...]
set -eu

python=$1 model=$2 port=$3 second_port=$4
shift 4
export SGLANG_USE_CPU_ENGINE=1 TORCHDYNAMO_DISABLE=1 TORCH_COMPILE_DISABLE=1 HF_HUB_OFFLINE=1 GLOO_SOCKET_IFNAME=lo
export SGLANG_HOST_IP=127.0.0.1 # or it finds its address by a route to the outside
exec "$python" -m sglang.launch_server --model-path "$model" --device cpu --attention-backend torch_native \
	--sampling-backend pytorch --max-total-tokens 16384 \
	--chat-template "$(dirname "$0")/../decode/remote/testdata/tools.jinja" --tool-call-parser qwen \
	--host 127.0.0.1 --port "$port" --dist-init-addr "127.0.0.1:$second_port" "$@"
