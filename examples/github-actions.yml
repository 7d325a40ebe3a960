# Copy to .github/workflows/. It assumes a Pulumi project at the root of the repository, with
# aws-auth-guard as a dev dependency from your own git URL or tarball (see docs/install.md).
name: Infrastructure

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  STACK: acme/prod
  PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}

jobs:
  gate:
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: read
      id-token: write
      security-events: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - uses: aws-actions/configure-aws-credentials@v4
        with:
          role-to-assume: ${{ vars.AWS_PREVIEW_ROLE }}
          aws-region: ${{ vars.AWS_REGION }}
      # Without a command, the action only installs the CLI.
      - uses: pulumi/actions@v6
      - name: Judge the preview
        run: >-
          npx --no-install aws-auth-guard preview
          --format markdown --output "$GITHUB_STEP_SUMMARY"
          --format sarif --output aws-auth-guard.sarif
          --format text
          -- --stack "$STACK"
      # Also when the gate blocks. A preview that fails leaves no report.
      - if: ${{ !cancelled() && hashFiles('aws-auth-guard.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: aws-auth-guard.sarif
          category: aws-auth-guard

  # The action's `up` skips the preview, and only a preview can stop a deletion: hence `needs`.
  deploy:
    if: github.event_name == 'push'
    needs: gate
    runs-on: ubuntu-latest
    concurrency: deploy
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - uses: aws-actions/configure-aws-credentials@v4
        with:
          role-to-assume: ${{ vars.AWS_DEPLOY_ROLE }}
          aws-region: ${{ vars.AWS_REGION }}
      # The pack judges the values that the preview could not know, before aws-auth is written.
      - uses: pulumi/actions@v6
        with:
          command: up
          stack-name: ${{ env.STACK }}
          policyPacks: node_modules/aws-auth-guard
