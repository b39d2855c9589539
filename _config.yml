title: Dirichlet-process mixtures, checked
author: the dpmath contributors
copyright: "2027"

# The extension in dpmath/publish runs the chapters itself, in parallel, and hands them over executed.
execute:
  execute_notebooks: "off"

# Sphinx would walk through these in search of pages.
exclude_patterns: [.git, .venv, "**/node_modules"]

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

html:
  home_page_in_navbar: false

latex:
  use_jupyterbook_latex: false

sphinx:
  recursive_update: true
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.linkcode
    - sphinx.ext.napoleon
    - sphinx_exercise
    - sphinx-mathjax-offline
    - dpmath.publish.extension
    - dpmath.publish.editions
  config:
    language: en
    project: dpmath
    include_patterns: ["book/*.md"]
    nitpicky: true
    # One size on every machine, since the lines of a formula are broken before the browser sees them.
    mathjax3_config:
      chtml: {matchFontHeight: false, scale: 1.1}
    myst_heading_anchors: 4
    nb_custom_formats:
      .md: dpmath.publish.extension.read_page
    nb_render_markdown_format: myst
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    numfig_format:
      figure: Figure %s
    autodoc_member_order: bysource
    autodoc_typehints: none
    default_role: code
    toc_object_entries_show_parents: hide
    napoleon_google_docstring: false
    napoleon_use_ivar: true
    napoleon_use_param: false
    napoleon_use_rtype: false
    # Without this, the argument in_ loses its underscore.
    strip_signature_backslash: true
    # A docstring's types are prose, such as "array of shape (n, d)", and name no page.
    nitpick_ignore_regex: [["py:(class|exc)", ".*"]]
    copybutton_prompt_text: ">>> |\\.\\.\\. "
    copybutton_prompt_is_regexp: true
    togglebutton_hint: ""
    togglebutton_hint_hide: ""
    html_theme_options:
      navbar_persistent: []
      use_fullscreen_button: false
      search_bar_text: Search for a word or a result's id
