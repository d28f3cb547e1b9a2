# Invented roles; `relevant` is model-labelled.
- { id: rails, input: Ruby on Rails backend, relevant: [p01, p02, p03] }
- { id: react, input: React frontend with TypeScript, relevant: [p04, p05, p06] }
- { id: data, input: Python data pipelines, relevant: [p07, p08, p09] }
- { id: mobile, input: Mobile apps in Swift or Kotlin, relevant: [p10, p11, p12] }
