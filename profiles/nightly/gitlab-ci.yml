# Include in .gitlab-ci.yml, and add a pipeline schedule. The history lives on a shell runner of your
# own, whose packages scripts/setup has installed. To accept a baseline, run a pipeline by hand with
# the variable REASON.
.nightly:
  tags: [benchmark]
  resource_group: nightly
  variables:
    GIT_DEPTH: "0" # to list the commits between two nights

nightly:
  extends: .nightly
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  timeout: 75m
  script:
    - scripts/nightly --home ~/lockstep-nightly --time-limit 60m
  after_script: # artifacts must lie in the checkout
    - mkdir -p runs/artifacts
    - cp ~/lockstep-nightly/trend.* ~/lockstep-nightly/latest/{nightly.log,verify/junit.xml} runs/artifacts
  artifacts:
    when: always
    paths: [runs/artifacts]
    reports:
      junit: runs/artifacts/junit.xml

accept-baseline:
  extends: .nightly
  rules:
    - if: $CI_PIPELINE_SOURCE == "web" && $REASON
  script:
    - scripts/nightly accept --home ~/lockstep-nightly --reason "$REASON" --by "$GITLAB_USER_LOGIN"
