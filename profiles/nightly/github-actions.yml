# Copy to .github/workflows/nightly.yml. The history lives on a runner of your own, whose packages
# scripts/setup has installed. To accept a baseline, run the workflow by hand and give a reason.
name: nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      reason:
        description: To accept the last night as the baseline, say why
        required: false
permissions:
  contents: read
concurrency: nightly
jobs:
  nightly:
    runs-on: [self-hosted, linux]
    timeout-minutes: 75
    env:
      REASON: ${{ inputs.reason }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # to list the commits between two nights
      - if: env.REASON != ''
        run: scripts/nightly accept --home ~/lockstep-nightly --reason "$REASON" --by "$GITHUB_ACTOR"
      - if: env.REASON == ''
        run: scripts/nightly --home ~/lockstep-nightly --time-limit 60m
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: trend
          path: |
            ~/lockstep-nightly/trend.html
            ~/lockstep-nightly/trend.csv
            ~/lockstep-nightly/latest/nightly.log
            ~/lockstep-nightly/latest/verify/junit.xml
