size: 3
---
size: 5
