"""The only code that opens the store: transactions, migrations, tables to arrays and back."""
