format: jb-book
root: book/index.ipynb
parts:
  - caption: "Part I. Bernardo: left Haar"
    chapters:
      - file: book/bernardo/priors.ipynb
      - file: book/bernardo/two-observations.ipynb
      - file: book/bernardo/known-sigma.ipynb
      - file: book/bernardo/two-means.ipynb
  - caption: "Part II. The three methods of 1990"
    chapters:
      - file: book/gomez/limits.ipynb
      - file: book/gomez/method1.ipynb
      - file: book/gomez/method2.ipynb
      - file: book/gomez/method3.ipynb
      - file: book/gomez/applications.ipynb
      - file: book/gomez/generalisations.ipynb
  - caption: "Part III. Beyond the papers"
    chapters:
      - file: book/beyond/left-haar-costs.ipynb
      - file: book/beyond/not-only-normal.ipynb
      - file: book/beyond/centre-decides.ipynb
      - file: book/beyond/papers-meet.ipynb
      - file: book/beyond/limit-computed.ipynb
      - file: book/beyond/real-data.ipynb
      - file: book/beyond/advice.ipynb
  - caption: Reference
    chapters:
      - file: book/reference/ledger.ipynb
      - file: book/reference/errata.ipynb
      - file: book/reference/notation.md
      - file: book/reference/catalogue.ipynb
      - file: book/reference/your-own-model.ipynb
      - file: book/reference/api.md
      - file: book/reference/rerunning.md
      - file: book/reference/speed.md
      - file: book/reference/contributing.md
      - file: book/reference/citing.md
      - file: book/reference/bibliography.md
