format: jb-book
root: book/index
parts:
  - caption: Before you start
    chapters:
      - file: book/notation
  - caption: Counting
    numbered: 1
    chapters:
      - file: book/01-rising-factorials
      - file: book/02-partitions
  - caption: The prior
    numbered: 1
    chapters:
      - file: book/03-chinese-restaurant
      - file: book/04-concentration
      - file: book/05-dirichlet-process
      - file: book/06-stick-breaking
  - caption: The mixture
    numbered: 1
    chapters:
      - file: book/07-mixture-model
      - file: book/08-prior-predictive
      - file: book/09-posterior
  - caption: Sampling
    numbered: 1
    chapters:
      - file: book/10-gibbs-sampling
      - file: book/11-sampling-alpha
      - file: book/12-testing-samplers
      - file: book/13-experiments
      - file: book/14-your-own-data
  - caption: Other models
    numbered: 1
    chapters:
      - file: book/15-other-priors
      - file: book/16-your-own-family
  - caption: At the back
    chapters:
      - file: book/proofread
      - file: book/check-your-own
      - file: book/distributions
      - file: book/mistakes
      - file: book/ledger
        sections:
          - file: book/supporting-results
      - file: book/api
        sections:
          - file: book/api-mathematics
          - file: book/api-numbers
          - file: book/api-models
          - file: book/api-inference
          - file: book/api-testing
          - file: book/api-plots
      - file: book/bibliography
