# Copy to .github/workflows/. It assumes a Pulumi project at the root of the repository, with
# aws-auth-guard as a dev dependency from your own git URL or tarball (see docs/install.md).
# Each account needs the roles pulumi-preview and pulumi-deploy, which trust this repository through OIDC.
name: Infrastructure

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

# A newer commit ends a pull request's run, so that an older one cannot have the last word in the comment.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  stacks:
    runs-on: ubuntu-latest
    outputs:
      list: >-
        [
          { "stack": "acme/staging", "account": "111122223333", "region": "us-west-2" },
          { "stack": "acme/prod", "account": "444455556666", "region": "eu-west-1" }
        ]
    steps:
      - run: echo "The other jobs share this job's list."

  gate:
    needs: stacks
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.stacks.outputs.list) }}
    permissions:
      actions: read
      contents: read
      id-token: write
      security-events: write
    env:
      STACK: ${{ matrix.stack }}
      INDEX: ${{ strategy.job-index }}
    steps:
      # Whatever fails from here on, this attempt's files replace those of an earlier one.
      - name: Start with no verdict
        run: mkdir "$RUNNER_TEMP/reports" && echo none > "$RUNNER_TEMP/reports/$INDEX.code"
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - uses: aws-actions/configure-aws-credentials@v4
        with:
          role-to-assume: arn:aws:iam::${{ matrix.account }}:role/pulumi-preview
          aws-region: ${{ matrix.region }}
      # Without a command, the action only installs the CLI.
      - uses: pulumi/actions@v6
      - name: Judge the preview
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
        run: |
          code=0
          npx --no-install aws-auth-guard preview \
            --format markdown --output "$RUNNER_TEMP/reports/$INDEX.md" \
            --format markdown --output "$GITHUB_STEP_SUMMARY" \
            --format sarif --output aws-auth-guard.sarif \
            --format text \
            -- --stack "$STACK" || code=$?
          echo "$code" > "$RUNNER_TEMP/reports/$INDEX.code"
          exit "$code"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: aws-auth-guard-${{ strategy.job-index }}
          path: ${{ runner.temp }}/reports
          overwrite: true
      - if: ${{ !cancelled() && hashFiles('aws-auth-guard.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: aws-auth-guard.sarif
          category: aws-auth-guard-${{ matrix.stack }}

  # The one job that may write to the pull request. It checks nothing out, and reads the reports only as text.
  comment:
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
    needs: [stacks, gate]
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v4
        continue-on-error: true
        with:
          pattern: aws-auth-guard-*
          merge-multiple: true
      - name: Keep one comment up to date
        env:
          GITHUB_TOKEN: ${{ github.token }}
          STACKS: ${{ needs.stacks.outputs.list }}
          NUMBER: ${{ github.event.pull_request.number }}
          COMMIT: ${{ github.event.pull_request.head.sha }}
        shell: node {0}
        run: |
          const fs = require("node:fs");
          const { env } = process;
          const MARK = "<!-- aws-auth-guard -->";
          const MAX_BYTES = 64000; // GitHub takes 65,536 characters.
          const VERDICTS = ["**Blocked**", "**Could not be judged**", "Passed"];
          const run = `${env.GITHUB_SERVER_URL}/${env.GITHUB_REPOSITORY}/actions/runs/${env.GITHUB_RUN_ID}`;

          const read = (file) => (fs.existsSync(file) ? fs.readFileSync(file, "utf8").trim() : "");
          const stacks = JSON.parse(env.STACKS)
            .map(({ stack }, i) => {
              const [code, report] = [read(`${i}.code`), read(`${i}.md`)];
              return { stack, report, rank: report && code === "1" ? 0 : report && code === "0" ? 2 : 1 };
            })
            .sort((a, b) => a.rank - b.rank);

          let body = `${MARK}\n## aws-auth-guard\n\nAs of ${env.COMMIT}. [The run](${run}) has every report and log.\n\n`;
          body += "| Stack | Verdict |\n| --- | --- |\n";
          for (const { stack, rank } of stacks) body += `| \`${stack}\` | ${VERDICTS[rank]} |\n`;

          // A report is cut between its sections, so that no code block is left open.
          let isCut = false;
          for (const { stack, report, rank } of stacks.filter(({ report }) => report)) {
            let shown = `\n<details${rank < 2 ? " open" : ""}><summary>${stack}</summary>\n\n`;
            const start = shown.length;
            for (const section of report.replace(/^## .*\n\n/, "").split(/\n\n(?=### )/)) {
              if (Buffer.byteLength(body + shown + section) < MAX_BYTES) shown += `${section}\n\n`;
              else isCut = true;
            }
            if (shown.length > start) body += `${shown}</details>\n`;
          }
          if (isCut) body += `\n**Some of the reports did not fit here.** See [the run](${run}).\n`;

          async function api(method, path, data) {
            const response = await fetch(`${env.GITHUB_API_URL}/repos/${env.GITHUB_REPOSITORY}/issues/${path}`, {
              method,
              headers: { authorization: `Bearer ${env.GITHUB_TOKEN}`, "content-type": "application/json" },
              body: JSON.stringify(data),
            });
            if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
            return response.json();
          }

          async function publish(page = 1) {
            const comments = await api("GET", `${env.NUMBER}/comments?per_page=100&page=${page}`);
            const own = comments.find((c) => c.user?.login === "github-actions[bot]" && c.body.startsWith(MARK));
            if (own) return api("PATCH", `comments/${own.id}`, { body });
            return comments.length === 100 ? publish(page + 1) : api("POST", `${env.NUMBER}/comments`, { body });
          }

          publish();

  # The action's `up` skips the preview, and only a preview can stop a deletion: hence `needs`.
  deploy:
    if: github.event_name == 'push'
    needs: [stacks, gate]
    runs-on: ubuntu-latest
    strategy:
      # One stack's failure must not cancel another's update half-way.
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.stacks.outputs.list) }}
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
          role-to-assume: arn:aws:iam::${{ matrix.account }}:role/pulumi-deploy
          aws-region: ${{ matrix.region }}
      # The pack judges the values that the preview could not know, before aws-auth is written.
      - uses: pulumi/actions@v6
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
        with:
          command: up
          stack-name: ${{ matrix.stack }}
          policyPacks: node_modules/aws-auth-guard
