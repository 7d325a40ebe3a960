runtime: nodejs
description: Stops changes to kube-system/aws-auth that cut nodes or people off from an Amazon EKS cluster.
license: Apache-2.0
