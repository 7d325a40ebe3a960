# Add to .gitlab-ci.yml. It assumes a Pulumi project at the root of the repository, with
# aws-auth-guard as a dev dependency from your own git URL or tarball (see docs/install.md).
# Set PULUMI_ACCESS_TOKEN as a CI/CD variable. Each role trusts this project through OIDC.
# The merge request shows every stack's findings as failed tests.
aws-auth-guard:
  stage: test
  # This image has Node, kubectl and the AWS CLI as well. Pin its tag.
  image:
    name: pulumi/pulumi
    entrypoint: [""]
  parallel:
    matrix:
      - { STACK: acme/staging, ACCOUNT: "111122223333", AWS_REGION: us-west-2 }
      - { STACK: acme/prod, ACCOUNT: "444455556666", AWS_REGION: eu-west-1 }
  id_tokens:
    ID_TOKEN:
      aud: sts.amazonaws.com
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - npm ci
    - export AWS_ROLE_ARN="arn:aws:iam::$ACCOUNT:role/pulumi-preview" AWS_WEB_IDENTITY_TOKEN_FILE="$(mktemp)"
    - printf %s "$ID_TOKEN" > "$AWS_WEB_IDENTITY_TOKEN_FILE"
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
