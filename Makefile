PYTHON ?= python3

.PHONY: demo test setup

# The demo has an environment of its own, which shows that it needs no PyTorch.
demo: .venv-demo/ready
	.venv-demo/bin/ontoloom build demo/texts -o demo/output/graph.db

# Only the modules that the tests import are compiled, so their bytecode has to be kept.
test: export PYTHONDONTWRITEBYTECODE =
test: setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports
	OMP_NUM_THREADS=1 .venv/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

setup: .venv/ready

.venv-demo/ready: pyproject.toml
	$(PYTHON) -m venv .venv-demo
	.venv-demo/bin/pip install --quiet --editable .
	touch $@

# With PyTorch there are several GB to unpack, which uv does far sooner than pip.
.venv/ready: pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet uv
	.venv/bin/uv pip install --quiet --python .venv --requirement requirements-dev.txt
	touch $@
