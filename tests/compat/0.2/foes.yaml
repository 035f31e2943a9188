foes:
  rat: &small {hp: 010, flying: off, code: 007, tags: [vermin, no]}
  bat:
    <<: *small
    flying: on
    code: ~
