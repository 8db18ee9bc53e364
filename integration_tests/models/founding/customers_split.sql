{{ assay.split(ref('customers'), shares={'train': 0.75, 'test': 0.25}, by=['big_spender'], key='id') }}
