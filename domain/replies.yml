version: "3.1"

slots:
  replies_sought:
    type: any
    mappings: [{type: controlled}]
