from t5bridge.cli import main

main()
