title: Reference Priors, Replicated
author: The Reference Priors, Replicated contributors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*"]

execute:
  execute_notebooks: force
  timeout: 300
  stderr_output: error

parse:
  myst_enable_extensions: [dollarmath]

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: reference-priors-replicated.tex

sphinx:
  local_extensions:
    website: tools
  config:
    # Jupyter Book's own list, less what the book does not use: Thebe logs a script
    # error on every page.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx-mathjax-offline
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - website
    project: Reference Priors, Replicated
    language: en
    numfig: false
    myst_heading_anchors: 3
    nb_render_markdown_format: myst
    # Each verdict carries its record for the ledger beside its Markdown.
    suppress_warnings: [myst.domains, mystnb.unknown_mime_type]

    add_module_names: false
    autodoc_member_order: bysource
    autodoc_typehints: none
    default_role: py:obj
    napoleon_use_ivar: true
    napoleon_use_rtype: false
    toc_object_entries_show_parents: hide
    copybutton_prompt_text: '>>> |\.\.\. '
    copybutton_prompt_is_regexp: true

    templates_path: [tools/website/templates]
    html_static_path: [tools/website/static]
    html_favicon: tools/website/static/favicon.svg
    html_css_files: [page.css, cells.css, figures.css]
    html_js_files: [slider.js, scrolling.js, excerpts.js]
    html_use_index: false
    html_domain_indices: false
    html_context:
      default_mode: auto
    html_theme_options:
      article_header_end: [page-actions.html, article-header-buttons.html]
      footer_content_items: [edition.html]
      home_page_in_toc: false
      navbar_persistent: []
      pygments_light_style: github-light-high-contrast
      pygments_dark_style: github-dark-high-contrast
      search_bar_text: Search the book
      show_toc_level: 2
      toc_title: On this page
      use_download_button: false
      use_fullscreen_button: false
    mathjax3_config:
      # A mistyped command is then an error that the site's tests can see.
      tex: {packages: {"[-]": [noundefined]}}

    latex_additional_files: [tools/website/print.sty]
    latex_domain_indices: false
    latex_show_pagerefs: true
    latex_table_style: [booktabs]
    latex_use_xindy: false
    latex_elements:
      papersize: a4paper
      pointsize: 11pt
      extraclassoptions: openany,oneside
      releasename: Version
      babel: \usepackage[british]{babel}
      fncychap: ""
      fontenc: ""
      fontpkg: ""
      makeindex: ""
      printindex: ""
      preamble: \usepackage{print}
