extends: [recommended-strict]
telemetry: "off"
rules:
  # The project has no licence to name.
  info-license: "off"
  # The probes, the metrics and the keys refuse nobody.
  operation-4xx-response: "off"
  no-invalid-media-type-examples: error
  no-invalid-schema-examples: error
