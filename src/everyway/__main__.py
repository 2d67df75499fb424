from everyway.cli.main import main

raise SystemExit(main())
