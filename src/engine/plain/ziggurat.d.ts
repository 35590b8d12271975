declare module '@stdlib/random-base-improved-ziggurat/lib/improved_ziggurat.js' {
  export default function ziggurat(uniform: () => number, word: () => number): () => number;
}
