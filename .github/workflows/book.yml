# Runs the README's commands, and publishes the default branch. For that, set the
# repository's Pages source to "GitHub Actions".
name: Book

on:
  push:
  pull_request:
  workflow_dispatch:
  schedule:
    - cron: "17 5 1 * *" # monthly

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      REFPRIOR_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
      CHROMIUM: google-chrome
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make test
      - run: make book
      - run: make site-test
      - uses: actions/upload-pages-artifact@v3
        with:
          path: _build/html
      - uses: actions/upload-artifact@v4
        with:
          name: colab
          path: _build/colab

  publish:
    needs: build
    if: >-
      github.event_name == 'schedule' ||
      github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    concurrency: publish
    permissions:
      contents: write
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: colab
      # Colab opens notebooks only from GitHub. These begin by installing the package.
      - name: Replace the colab branch
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          git init --quiet --initial-branch colab
          git add .
          git -c user.name="$GITHUB_ACTOR" \
            -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
            commit --quiet --message "Notebooks for Colab, from $GITHUB_SHA"
          git push --force "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" colab
      - id: pages
        uses: actions/deploy-pages@v4
