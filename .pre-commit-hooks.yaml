- id: prereg-check
  name: prereg check
  description: Checks each changed plan, and that it still matches its lock.
  entry: prereg check
  language: python
  files: (^|/)plan\.(ya?ml|lock)$
  require_serial: true
