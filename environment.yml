# conda env create -f environment.yml, from the top of the checkout.
# tests/book/test_environment.py keeps this in step with pyproject.toml and the lock.
name: refprior
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pip
  - coverage>=7.10
  - editables>=0.5
  - hypothesis>=6.130
  - ipykernel>=6.29
  - jupyter-book>=1.0.4,<2
  - jupyterlab>=4.3
  - jupytext>=1.17
  - lazy-loader>=0.4
  - matplotlib-base>=3.10
  - mpmath>=1.3
  - mypy>=1.15
  - nbval>=0.11
  - numpy>=2.0
  - pandas>=2.2
  - pytest>=8.3
  - pytest-xdist>=3.6
  - ruff>=0.11
  - scipy>=1.17
  # The stored formulas are as SymPy 1.14 writes them.
  - sympy>=1.14,<1.15
  - tqdm>=4.66
  - pip:
      - axe-playwright-python>=0.1.8
      - cosmic-ray>=8.9
      - font-source-serif-pro>=0.0.1
      - import-linter>=2.3
      - playwright>=1.50
      - sphinx-mathjax-offline>=0.0.2
      - uv>=0.9
      - -e .
