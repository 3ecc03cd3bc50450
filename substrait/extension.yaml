%YAML 1.2
---
urn: extension:weir:functions
scalar_functions:
  - name: date_part
    description: >-
      A field of a date or time, as PostgreSQL counts it. The field is one of the constants year, quarter, month, week,
      day, doy, hour and minute.
    impls:
      - args: [{name: field, value: string}, {name: x, value: date}]
        return: i64
      - args: [{name: field, value: string}, {name: x, value: time}]
        return: i64
      - args: [{name: field, value: string}, {name: x, value: "precision_timestamp<P>"}]
        return: i64
aggregate_functions:
  - name: min
    description: The least text, in the order of its bytes.
    impls:
      - args: [{name: x, value: string}]
        nullability: DECLARED_OUTPUT
        decomposable: MANY
        intermediate: string?
        return: string?
  - name: max
    description: The greatest text, in the order of its bytes.
    impls:
      - args: [{name: x, value: string}]
        nullability: DECLARED_OUTPUT
        decomposable: MANY
        intermediate: string?
        return: string?
