"""All that `proved` trusts beside the terms: normal forms, conditions, rules and induction."""
