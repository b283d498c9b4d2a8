#!/bin/sh
# Becomes vLLM on the CPU and on loopback, with a chat template that has tools. install_on_cpu.sh gives PYTHON.
#
# usage: serve_vllm.sh PYTHON MODEL PORT [FLAG...]
set -eu

python=$1 model=$2 port=$3
shift 3
export VLLM_TARGET_DEVICE=cpu VLLM_CPU_OMP_THREADS_BIND=nobind TORCHDYNAMO_DISABLE=1
export TRITON_INTERPRET=1 CUDA_VISIBLE_DEVICES= # with no device visible, vLLM keeps Triton although it finds no driver
export VLLM_HOST_IP=127.0.0.1 GLOO_SOCKET_IFNAME=lo VLLM_NO_USAGE_STATS=1
exec "$python" -m vllm.entrypoints.cli.main serve "$model" --served-model-name m --worker-cls vllm_cpu.CPUWorker \
	--enforce-eager --dtype float32 --kv-cache-memory-bytes 256M --block-size 32 --max-num-seqs 4 \
	--chat-template "$(dirname "$0")/../decode/remote/testdata/tools.jinja" --enable-auto-tool-choice --tool-call-parser hermes \
	--host 127.0.0.1 --port "$port" "$@"
