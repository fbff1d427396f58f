// Run from the top of the tree, by "make lint".
import js from '@eslint/js';

const names = list => Object.fromEntries(list.map(name => [name, 'readonly']));

export default [
  js.configs.recommended,
  { rules: { 'eqeqeq': 'error', 'prefer-const': 'error', 'max-len': ['error', 125] } },
  {
    // These share one scope, so it is tsc that knows which names exist.
    files: ['cmd/**/*.js'],
    languageOptions: { sourceType: 'script' },
    rules: {
      'no-undef': 'off',
      'no-unused-vars': ['error', { vars: 'local' }],
      'no-restricted-properties': ['error', { property: 'innerHTML' }, { property: 'insertAdjacentHTML' }],
    },
  },
  {
    files: ['test/**/*.js'],
    languageOptions: {
      globals: names(['process', 'console', 'performance', 'document', 'location', 'requestAnimationFrame',
        'setTimeout', 'dispatchEvent', 'KeyboardEvent', 'URLSearchParams']),
    },
  },
];
