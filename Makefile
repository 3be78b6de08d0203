PYTHON ?= python3
BIN := .venv/bin
# Written last, so that an interrupted set-up starts again.
INSTALLED := .venv/installed

.PHONY: book test site-test pdf lab refresh reruns mutants bench lock

book: $(INSTALLED)
	$(BIN)/jupyter-book build . --all

test: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n auto --dist loadfile

# Tests the site that `make book` last built, and builds one if there is none.
site-test: $(INSTALLED)
	test -e _build/html/ledger.json || $(MAKE) book
	$(BIN)/pytest -q tests/site

pdf: $(INSTALLED)
	@command -v xelatex >/dev/null && command -v latexmk >/dev/null || { \
		echo "The PDF needs XeLaTeX and latexmk. On Debian, install texlive-xetex latexmk"; \
		echo "texlive-fonts-recommended fonts-freefont-otf fonts-dejavu-core."; \
		exit 1; }
	rm -rf _build/latex
	LATEXMKOPTS=-silent $(BIN)/jupyter-book build . --all --builder pdflatex \
		|| { grep -s -A4 '^!' _build/latex/*.log; exit 1; }
	@! grep -A1 '^Overfull' _build/latex/*.log || { echo "That does not fit its page."; exit 1; }
	@ls _build/latex/*.pdf

lab: $(INSTALLED)
	$(BIN)/jupyter lab book/index.ipynb --LabApp.app_settings_dir=tools/website/lab

# `make refresh ONLY=book/gomez/method1.md` refreshes one chapter.
refresh: $(INSTALLED)
	$(BIN)/python tools/refresh.py $(ONLY)

# Reruns the last commit under other settings, Pythons and installers.
reruns: $(INSTALLED)
	$(BIN)/pytest tests/reruns

# `make mutants ARGS="numeric --seed 1"` tries one part; `ARGS=--help` lists the options.
mutants: $(INSTALLED)
	PYTHONPATH=tools $(BIN)/python -m mutation $(ARGS)

# Run it on an idle machine. It prints the tables of book/reference/speed.md.
bench: $(INSTALLED)
	$(BIN)/python tests/benchmarks/bench_symbolic.py
	$(BIN)/python tests/benchmarks/bench_numeric.py
	$(BIN)/python tests/benchmarks/bench_book.py

lock: $(INSTALLED)
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --prerelease disallow \
		--no-header --no-annotate --all-extras --group book --group test \
		pyproject.toml -o requirements.lock

$(INSTALLED): requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	test -e $@ || $(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install -q --constraint requirements.lock uv
	$(BIN)/uv pip install -q --compile-bytecode --python .venv -r requirements.lock -e .
	touch $@
