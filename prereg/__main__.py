from prereg.cli import main

raise SystemExit(main())
