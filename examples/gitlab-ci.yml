# Add to .gitlab-ci.yml. It assumes a Pulumi project at the root of the repository, with
# aws-auth-guard as a dev dependency from your own git URL or tarball (see docs/install.md).
# Set PULUMI_ACCESS_TOKEN and the AWS credentials as CI/CD variables.
aws-auth-guard:
  stage: test
  # This image has Node, kubectl and the AWS CLI as well. Pin its tag.
  image:
    name: pulumi/pulumi
    entrypoint: [""]
  variables:
    STACK: acme/prod
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - npm ci
    - >-
      npx --no-install aws-auth-guard preview
      --format junit --output aws-auth-guard.xml
      --format markdown --output aws-auth-guard.md
      --format text
      -- --stack "$STACK"
  artifacts:
    when: always
    paths: [aws-auth-guard.md]
    reports:
      junit: aws-auth-guard.xml
