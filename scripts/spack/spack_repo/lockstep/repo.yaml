repo:
  namespace: lockstep
  api: v2.0
