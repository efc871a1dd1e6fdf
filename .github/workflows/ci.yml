name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
    inputs:
      publish:
        description: Push the image to the registry that the variable REGISTRY names
        type: boolean
        default: false

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - run: sudo apt-get update && sudo apt-get install -y bedtools maven
      - run: make test lint

  image:
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
    env:
      ENGINE: docker
      IMAGE: localhost/m6aflow:ci
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - run: make image .venv/installed-dev nextflow
      - run: .venv/bin/pytest tests/deploy/check_image.py
      - name: Publish
        if: inputs.publish
        env:
          REGISTRY: ${{ vars.REGISTRY }}
          LOGIN: ${{ vars.REGISTRY_USER || github.actor }}
          TOKEN: ${{ secrets.REGISTRY_TOKEN || github.token }}
        run: |
          version=$(.venv/bin/python -c 'import m6aflow; print(m6aflow.__version__)')
          target="${REGISTRY:?set the repository variable REGISTRY}/${GITHUB_REPOSITORY,,}:$version"
          docker login "$REGISTRY" --username "$LOGIN" --password-stdin <<< "$TOKEN"
          docker tag "$IMAGE" "$target"
          docker push "$target"
